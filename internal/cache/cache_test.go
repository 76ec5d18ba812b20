package cache

import "testing"

func TestEvictsLeastRecentlyUsedBytes(t *testing.T) {
	c := NewStore(2 * (1000 + entryOverhead)).View()
	c.Put("kind", Key{1}, "one", 1000)
	c.Put("kind", Key{2}, "two", 1000)
	c.Put("kind", Key{1}, "one", 1000)
	c.Put("kind", Key{3}, "three", 1000)
	c.Put("kind", Key{4}, "too large to be worth the others", 5000)
	for key, want := range []string{"", "one", "", "three", ""} {
		if got, _ := Get[string](c, "kind", Key{byte(key)}); got != want {
			t.Errorf("key %d holds %q, want %q", key, got, want)
		}
	}
	if _, ok := Get[string](c, "other", Key{1}); ok {
		t.Error("kinds share keys")
	}
	if got, want := c.Counts()["kind"], (Counts{Hits: 2, Misses: 3}); got != want {
		t.Errorf("counted %+v, want %+v", got, want)
	}
}

func TestNilHoldsNothing(t *testing.T) {
	var c *Cache
	c.Put("kind", Key{}, 1, 1)
	if _, ok := Get[int](c, "kind", Key{}); ok {
		t.Error("a nil cache had a value")
	}
}
