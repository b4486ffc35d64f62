"""The pages for people. Each module's `blueprint` is registered by itself."""
