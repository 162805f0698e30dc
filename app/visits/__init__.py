"""From named faces to visits, events and alerts."""
