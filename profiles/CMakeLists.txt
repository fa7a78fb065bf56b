fftsmith_embed(built_in_profiles
  hopper.json gpu.json amd.json intel.json apple.json mali.json cpu.json tiny-gpu.json tiny-cpu.json
  tiny-shared.json)
