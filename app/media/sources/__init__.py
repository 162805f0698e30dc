"""Where frames come from: cameras, streams, videos and photos, and the feed that plays them."""
