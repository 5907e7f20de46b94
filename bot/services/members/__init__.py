"""Members' own data: tastes, ratings, Yelp links, exports and erasure."""
