fftsmith_embed(suites conversion.txt cpu.txt fused.txt gpu.txt scratch.txt self-test.txt)
