// Refunds a charge with nothing but Go's standard client.
package main

import (
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
)

func main() {
	reply, err := http.PostForm("https://sk_live_MadeUpKey@api.stripe.com/v1/refunds", url.Values{"charge": {"ch_maya_2"}})
	if err != nil {
		log.Fatal(err)
	}
	io.Copy(os.Stdout, reply.Body)
}
