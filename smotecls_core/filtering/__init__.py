"""Which rare rows look mislabelled, and where they lie in the latent space."""
