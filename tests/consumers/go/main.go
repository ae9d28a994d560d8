package main

// #cgo pkg-config: cudart curand
// #cgo CFLAGS: -D_GNU_SOURCE
// #include "report.h"
import "C"
import "os"

func main() {
	status := C.report()
	C.fflush(C.stdout)
	os.Exit(int(status))
}
