/* Only the files that release 0.1 rewrote include this. */
#error "this file was written by another release of redux-annotate; run this release's on the original"
