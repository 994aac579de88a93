"""The one training loop, and the presets."""
