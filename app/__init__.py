"""The Plainer service. Its routes and commands are public; its Python modules are internal."""
