fftsmith_embed(built_in_tuning avx2.json hopper.json)
