module consumer

go 1.20
