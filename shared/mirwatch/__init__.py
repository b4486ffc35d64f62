"""What the services agree on, and the public Python client."""
