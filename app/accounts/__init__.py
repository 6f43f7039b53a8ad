"""Writers, admins and how they identify themselves."""
