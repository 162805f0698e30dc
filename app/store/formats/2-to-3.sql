-- Changes format 2's tables into format 3's. The views of one track are now known by their track alone.

DROP TABLE links;
