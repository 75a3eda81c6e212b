"""Facts about the map and the deck, in the form that valuing needs. Nothing here depends on weights."""
