"""The latent plot and its sliders."""
