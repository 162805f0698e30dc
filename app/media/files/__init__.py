"""Reading photos, folders and video containers."""
