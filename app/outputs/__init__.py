"""Files that are written: records, drawn pictures and video."""
