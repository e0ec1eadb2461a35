"""Several nights as one table: finding them, telling who is who, points, ratings and output."""
