"""The routes for programs. Each module's `blueprint` is registered by itself."""
