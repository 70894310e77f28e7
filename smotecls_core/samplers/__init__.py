"""imbalanced-learn samplers over the engine's steps."""
