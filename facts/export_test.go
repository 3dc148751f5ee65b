package facts

func (r *Relation) HasBitmap() bool { return r.bitmap != nil }
