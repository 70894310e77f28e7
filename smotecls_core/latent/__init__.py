"""From an encoded table to a latent space in which doubtful rows stand out."""
