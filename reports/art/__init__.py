"""Our own tile artwork, drawn from the tile data. One geometry serves pages and charts."""
