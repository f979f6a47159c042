# make run HLO2CPP=../../build/bin/hlo2cpp
HLO2CPP ?= hlo2cpp
CFLAGS ?= -O2 -Wall -Wextra
CXXFLAGS ?= -O2 -Wall -Wextra
GENERATED = fit_line.cc fit_line.h fit_line_runtime.h

# The model is C++ inside, so the C++ compiler links.
app: app.o fit_line.o
	$(CXX) $(LDFLAGS) $^ $(shell "$(HLO2CPP)" --libs) -o $@

app.o: app.c fit_line.h
	$(CC) -std=c99 $(CFLAGS) -I. -c $< -o $@

fit_line.o: $(GENERATED)
	$(CXX) -std=c++17 $(CXXFLAGS) $(shell "$(HLO2CPP)" --cflags) -I. -c $< -o $@

# One run of a pattern rule makes all of its targets.
%.cc %.h %_runtime.h: %.hlo
	"$(HLO2CPP)" $< -o $*.cc

run: app
	./app

clean:
	rm -f app app.o fit_line.o $(GENERATED)

.PHONY: run clean
