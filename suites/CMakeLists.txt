fftsmith_embed(suites applications-cpu.txt applications-gpu.txt conversion.txt cpu.txt fused.txt
               gpu.txt scratch.txt self-test.txt spectral.txt)
