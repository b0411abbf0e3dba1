package scorer

import (
	"encoding/binary"
	"math"
	"slices"
	"sort"
)

// The network's shape. tools/train/network.py builds the same one.
const (
	// Width is the length of a key's vector, and of every layer.
	Width = 64
	// VectorSteps is the number of steps of a vector's bytes that make 1.
	VectorSteps = 32

	keyBytes = 4
	outputs  = 1 + len(Families)
)

// dilations holds, for each convolution, how far to either side it looks.
var dilations = [...]int{1, 2, 4}

// Network is a convolutional network over a sequence of steps. A step starts as the sum of its keys' vectors.
// Residual convolutions follow, then the maximum over each segment, a hidden layer, and the outputs.
type Network struct {
	// Keys holds the known keys in ascending order, and Vectors a signed byte for each part of each one's vector.
	Keys, Vectors string
	// Layers holds, for each layer, the weights of each output and then the biases, as 32-bit floats.
	Layers string
}

func uint32At(data string, index int) uint32 {
	return binary.LittleEndian.Uint32([]byte(data[4*index : 4*index+4]))
}

// addVector adds nothing for a key that training did not see.
func (n *Network) addVector(sum []float32, key Key) {
	count := len(n.Keys) / keyBytes
	at := sort.Search(count, func(i int) bool { return Key(uint32At(n.Keys, i)) >= key })
	if at == count || Key(uint32At(n.Keys, at)) != key {
		return
	}
	for i := range sum {
		sum[i] += float32(float32(int8(n.Vectors[at*Width+i])) / VectorSteps)
	}
}

type layer struct{ weights, biases []float32 }

// apply computes four outputs at a time, which share each load of an input. The conversions forbid a fused
// multiply-add, which would round differently on some processors.
func (l layer) apply(out, in []float32) {
	size := len(in)
	for o := 0; o < len(out); o += 4 {
		rows := l.weights[o*size:]
		first, second, third, fourth := rows[:size], rows[size:][:size], rows[2*size:][:size], rows[3*size:][:size]
		a, b, c, d := l.biases[o], l.biases[o+1], l.biases[o+2], l.biases[o+3]
		for i, x := range in {
			a += float32(first[i] * x)
			b += float32(second[i] * x)
			c += float32(third[i] * x)
			d += float32(fourth[i] * x)
		}
		out[o], out[o+1], out[o+2], out[o+3] = a, b, c, d
	}
}

// networkRun holds one goroutine's copy of the layers, which is made on first use, and its working memory.
type networkRun struct {
	convolutions   []layer
	hidden, output layer
	state, next    []float32
}

func (r *networkRun) load(n *Network) {
	values := make([]float32, len(n.Layers)/4)
	for i := range values {
		values[i] = math.Float32frombits(uint32At(n.Layers, i))
	}
	take := func(inputs, outputs int) layer {
		l := layer{weights: values[:inputs*outputs], biases: values[inputs*outputs:][:outputs]}
		values = values[(inputs+1)*outputs:]
		return l
	}
	for range dilations {
		r.convolutions = append(r.convolutions, take(3*Width, Width))
	}
	r.hidden = take(segments*Width, Width)
	r.output = take(Width, outputs)
}

func (r *networkRun) judge(n *Network, sequence []Step) (Score, Family) {
	if r.convolutions == nil {
		r.load(n)
	}
	r.state = append(r.state[:0], make([]float32, len(sequence)*Width)...)
	for i, step := range sequence {
		for _, key := range step.Keys {
			n.addVector(r.state[i*Width:][:Width], key)
		}
	}
	for i, dilation := range dilations {
		r.convolve(r.convolutions[i], dilation)
	}
	var pooled [segments * Width]float32
	for i, step := range sequence {
		highest := pooled[int(step.Segment)*Width:][:Width]
		for part, value := range r.state[i*Width:][:Width] {
			highest[part] = max(highest[part], value)
		}
	}
	var hidden [Width]float32
	r.hidden.apply(hidden[:], pooled[:])
	for i, value := range hidden {
		hidden[i] = max(value, 0)
	}
	var out [outputs]float32
	r.output.apply(out[:], hidden[:])
	families := out[1:]
	return Score(out[0] * Unit), Families[slices.Index(families, slices.Max(families))]
}

func (r *networkRun) convolve(l layer, dilation int) {
	steps := len(r.state) / Width
	r.next = append(r.next[:0], r.state...)
	for i := range steps {
		var window [3 * Width]float32
		for slot, from := range [...]int{i - dilation, i, i + dilation} {
			if 0 <= from && from < steps {
				copy(window[slot*Width:], r.state[from*Width:][:Width])
			}
		}
		var out [Width]float32
		l.apply(out[:], window[:])
		for part, value := range out {
			r.next[i*Width+part] += max(value, 0)
		}
	}
	r.state, r.next = r.next, r.state
}
