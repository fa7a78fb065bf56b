file(GLOB templates CONFIGURE_DEPENDS *.cl)
fftsmith_embed(kernel_templates ${templates})
