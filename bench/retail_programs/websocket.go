// As much of a WebSocket client (RFC 6455) as the generator needs. It asks for no compression.
package main

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"log"
	"net"
)

const (
	textFrame  = 0x1
	closeFrame = 0x8
	pingFrame  = 0x9
	pongFrame  = 0xA

	finalBit = 0x80
	maskBit  = 0x80
	// In a frame's second byte: the length follows, in two bytes.
	twoByteLength = 126
	// No message of the benchmark needs the longer form.
	maxPayload = 1<<16 - 1
)

// Any mask will do on loopback, but a server might have a short cut for zeros.
var mask = []byte{0x37, 0xFA, 0x21, 0x3D}

func frame(opcode byte, payload []byte) []byte {
	made := []byte{finalBit | opcode}
	switch {
	case len(payload) < twoByteLength:
		made = append(made, maskBit|byte(len(payload)))
	case len(payload) <= maxPayload:
		made = binary.BigEndian.AppendUint16(append(made, maskBit|twoByteLength), uint16(len(payload)))
	default:
		log.Fatal("a message is too long")
	}
	made = append(made, mask...)
	for n, value := range payload {
		made = append(made, value^mask[n%len(mask)])
	}
	return made
}

// It can be opened again after it has closed, and keeps its buffer.
type websocket struct {
	address    *net.TCPAddr
	handshake  []byte
	connection *net.TCPConn
	reader     *bufio.Reader
}

func newWebsocket(host string) *websocket {
	address, err := net.ResolveTCPAddr("tcp", host)
	check(err)
	handshake := "GET /ws HTTP/1.1\r\nHost: " + host + "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n" +
		"Sec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODw==\r\nSec-WebSocket-Version: 13\r\n\r\n"
	return &websocket{address: address, handshake: []byte(handshake), reader: bufio.NewReaderSize(nil, maxPayload)}
}

func (socket *websocket) isOpen() bool {
	return socket.connection != nil
}

func (socket *websocket) open() {
	connection, err := net.DialTCP("tcp", nil, socket.address)
	check(err)
	socket.connection = connection
	socket.reader.Reset(connection)
	socket.send(socket.handshake)
	if status := socket.readLine(); !bytes.HasPrefix(status, []byte("HTTP/1.1 101")) {
		log.Fatalf("the handshake was answered with %s", status)
	}
	for string(socket.readLine()) != "\r\n" {
	}
}

func (socket *websocket) send(data []byte) {
	_, err := socket.connection.Write(data)
	check(err)
}

// The next message, which is valid until the next read.
func (socket *websocket) receive() []byte {
	opcode, payload := socket.readFrame()
	if opcode != textFrame {
		log.Fatalf("expected text, and got a frame of kind %d: %q", opcode, payload)
	}
	return payload
}

// Answers the server's closing frame, and waits for it to hang up.
func (socket *websocket) awaitClose() {
	opcode, payload := socket.readFrame()
	if opcode != closeFrame {
		log.Fatalf("expected the server to close, and got a frame of kind %d: %q", opcode, payload)
	}
	// The server may have hung up already, so an error here says nothing.
	socket.connection.Write(frame(closeFrame, payload))
	io.Copy(io.Discard, socket.reader)
	check(socket.connection.Close())
	socket.connection = nil
}

// The next frame that is no ping.
func (socket *websocket) readFrame() (opcode byte, payload []byte) {
	for {
		header := socket.read(2)
		first, length := header[0], int(header[1])
		if first&finalBit == 0 || length > twoByteLength {
			log.Fatal("the server sent a message in parts, or one that is too long")
		}
		if length == twoByteLength {
			length = int(binary.BigEndian.Uint16(socket.read(2)))
		}
		opcode, payload = first&^finalBit, socket.read(length)
		if opcode != pingFrame {
			return opcode, payload
		}
		socket.send(frame(pongFrame, payload))
	}
}

func (socket *websocket) read(length int) []byte {
	data, err := socket.reader.Peek(length)
	check(err)
	socket.reader.Discard(length)
	return data
}

func (socket *websocket) readLine() []byte {
	line, err := socket.reader.ReadSlice('\n')
	check(err)
	return line
}
