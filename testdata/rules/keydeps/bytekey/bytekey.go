// Package bytekey loads through a database that is itself read by a key laid out in bytes.
package bytekey

type Disk interface {
	Postings(key []byte) ([]byte, error)
	Set(key, value []byte) error
}

func row(shard [4]byte, word string) []byte {
	key := make([]byte, 4+len(word))
	copy(key[:4], shard[:])
	copy(key[4:], word)
	return key
}

type shardWord struct {
	shard [4]byte
	word  string
}

type Index struct {
	disk       Disk
	wordCache  map[string]int
	shardCache map[shardWord]int
}

func (x *Index) AcrossShards(shard [4]byte, word string) int {
	n, ok := x.wordCache[word]
	if !ok {
		postings, _ := x.disk.Postings(row(shard, word))
		n = len(postings)
		x.wordCache[word] = n // want `keydeps: value depends on shard` `failurecached: `
	}
	return n
}

func (x *Index) PerShard(shard [4]byte, word string) int {
	n, ok := x.shardCache[shardWord{shard, word}]
	if !ok {
		postings, _ := x.disk.Postings(row(shard, word))
		n = len(postings)
		x.shardCache[shardWord{shard, word}] = n // want `failurecached: `
	}
	return n
}
