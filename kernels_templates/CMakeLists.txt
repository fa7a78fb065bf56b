fftsmith_embed(kernel_templates
  complex.cl convert_rows.cl convert_tiles.cl line_swap.cl probe.cl square_transpose.cl vectors.cl
  vectors4.cl vectors8.cl)
