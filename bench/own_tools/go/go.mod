module owntools

go 1.26
