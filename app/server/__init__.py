"""What stands around every feature: error replies, health, monitoring and overload."""
