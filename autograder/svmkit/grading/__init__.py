"""From an upload to a result."""
