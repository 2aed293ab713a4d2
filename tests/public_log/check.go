// Checks a public log with Go's own packages alone. Its arguments are the verifier key, a folder with the
// log's files, an earlier checkpoint, and an export with proofs.
package main

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Go's paths name the height of a tile, which the standard fixes at 8, and call a bundle "data".
type folder string

func (f folder) read(tile tlog.Tile) []byte {
	path := strings.NewReplacer("tile/8/data/", "tile/entries/", "tile/8/", "tile/").Replace(tile.Path())
	return must(os.ReadFile(filepath.Join(string(f), path)))
}

func (f folder) Height() int                     { return 8 }
func (f folder) SaveTiles([]tlog.Tile, [][]byte) {}
func (f folder) ReadTiles(tiles []tlog.Tile) (data [][]byte, err error) {
	for _, tile := range tiles {
		data = append(data, f.read(tile))
	}
	return data, nil
}

func open(signed []byte) tlog.Tree {
	verifier := must(note.NewVerifier(os.Args[1]))
	lines := strings.Split(must(note.Open(signed, note.VerifierList(verifier))).Text, "\n")
	if lines[0] != verifier.Name() {
		log.Fatal("the checkpoint is of another log")
	}
	return tlog.Tree{N: must(strconv.ParseInt(lines[1], 10, 64)), Hash: must(tlog.ParseHash(lines[2]))}
}

func checkBundles(files folder, tree tlog.Tree, hashes tlog.HashReader) (index int64) {
	for index < tree.N {
		width := tree.N - index
		if width > 256 {
			width = 256
		}
		for rest := files.read(tlog.Tile{H: 8, L: -1, N: index / 256, W: int(width)}); len(rest) > 0; index++ {
			end := 2 + int(binary.BigEndian.Uint16(rest))
			proof := must(tlog.ProveRecord(tree.N, index, hashes))
			check(tlog.CheckRecord(proof, tree.N, tree.Hash, index, tlog.RecordHash(rest[2:end])))
			rest = rest[end:]
		}
	}
	return index
}

func checkExport(export string) (proofs int) {
	var tree tlog.Tree
	var leaf string
	for _, text := range strings.Split(strings.TrimSpace(export), "\n") {
		var line struct {
			Type, Note, Tournament, Hash string
			Index                        int64
			Path                         []string
		}
		check(json.Unmarshal([]byte(text), &line))
		switch line.Type {
		case "checkpoint":
			tree = open([]byte(line.Note))
		case "receipt":
			leaf = text
		case "tournament_started":
			leaf = fmt.Sprintf(`{"hash":%q,"tournament":%q,"type":"started"}`, line.Hash, line.Tournament)
		case "inclusion":
			proof := make(tlog.RecordProof, len(line.Path))
			for level, hash := range line.Path {
				copy(proof[level][:], must(hex.DecodeString(hash)))
			}
			check(tlog.CheckRecord(proof, tree.N, tree.Hash, line.Index, tlog.RecordHash([]byte(leaf))))
			proofs++
		}
	}
	return proofs
}

func main() {
	files := folder(os.Args[2])
	tree := open(must(os.ReadFile(filepath.Join(os.Args[2], "checkpoint"))))
	hashes := tlog.TileHashReader(tree, files)
	earlier := open(must(os.ReadFile(os.Args[3])))
	check(tlog.CheckTree(must(tlog.ProveTree(tree.N, earlier.N, hashes)), tree.N, tree.Hash, earlier.N, earlier.Hash))
	fmt.Println(earlier.N, checkBundles(files, tree, hashes), checkExport(string(must(os.ReadFile(os.Args[4])))))
}
