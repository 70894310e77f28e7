"""Oversampling through a learned latent space: SPVL, and what the deep baselines share."""
