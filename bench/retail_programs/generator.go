// generator reconnect|reuse PLAN CONNECTIONS URL SECONDS
//
// Plays a plan's episodes in turn against an OpenEnv server, and prints how many it finished. It shares the machine with
// the server, so it sends frames that were made ahead of time, and parses only an episode's last answer.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// The frames to send: a reset, the calls, and finish.
type episode [][]byte

var (
	observationType = []byte(`"type":"observation"`)
	closeSession    = frame(textFrame, []byte(`{"type":"close"}`))
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func readPlan(path string) []episode {
	text, err := os.ReadFile(path)
	check(err)
	var plan [][]json.RawMessage
	check(json.Unmarshal(text, &plan))
	episodes := make([]episode, len(plan))
	for n, messages := range plan {
		for _, message := range messages {
			episodes[n] = append(episodes[n], frame(textFrame, message))
		}
	}
	return episodes
}

// Like any client, it sends each message only when it has the answer to the one before.
func play(socket *websocket, frames episode) {
	var answer []byte
	for _, message := range frames {
		socket.send(message)
		answer = socket.receive()
		if !bytes.Contains(answer, observationType) {
			log.Fatalf("not an observation: %s", answer)
		}
	}
	var last struct {
		Data struct {
			Done   bool
			Reward float64
		}
	}
	check(json.Unmarshal(answer, &last))
	if !last.Data.Done || last.Data.Reward != 1 {
		log.Fatalf("an episode did not end with the reward 1: %s", answer)
	}
}

func endSession(socket *websocket) {
	socket.send(closeSession)
	socket.awaitClose()
}

func processorSeconds() float64 {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

func main() {
	if len(os.Args) != 6 {
		log.Fatal("usage: generator reconnect|reuse PLAN CONNECTIONS URL SECONDS")
	}
	// A second thread would spend the server's time looking for work.
	runtime.GOMAXPROCS(1)
	reconnects := os.Args[1] == "reconnect"
	episodes := readPlan(os.Args[2])
	connections, err := strconv.Atoi(os.Args[3])
	check(err)
	address := strings.TrimPrefix(os.Args[4], "http://")
	length, err := time.ParseDuration(os.Args[5] + "s")
	check(err)
	time.AfterFunc(length+time.Minute, func() { log.Fatal("the server has stopped answering") })

	var played atomic.Int64
	var players sync.WaitGroup
	started, processorStarted := time.Now(), processorSeconds()
	for n := 0; n < connections; n++ {
		players.Add(1)
		go func() {
			defer players.Done()
			socket := newWebsocket(address)
			for time.Since(started) < length {
				if !socket.isOpen() {
					socket.open()
				}
				play(socket, episodes[int(played.Add(1))%len(episodes)])
				if reconnects {
					endSession(socket)
				}
			}
			if socket.isOpen() {
				endSession(socket)
			}
		}()
	}
	players.Wait()
	fmt.Printf(`{"episodes":%d,"seconds":%f,"processorSeconds":%f}`+"\n",
		played.Load(), time.Since(started).Seconds(), processorSeconds()-processorStarted)
}
