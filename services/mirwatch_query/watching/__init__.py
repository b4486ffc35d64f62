"""Keeping watches. The alerts service records and delivers their events."""
