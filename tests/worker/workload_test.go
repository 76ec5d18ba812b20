package worker

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// routines are what libraries of small programs hold. Each is about 20 lines,
// and takes a name, a constant, and an earlier routine to call.
var routines = []string{`
int NAME(int a[], int n) {
  int i = 1;
  int moves = 0;
  while (i < n) {
    int key = a[i];
    int j = i - 1;
    while (j >= 0 && a[j] % K > key % K) {
      a[j + 1] = a[j];
      j = j - 1;
      moves = moves + 1;
    }
    a[j + 1] = key;
    i = i + 1;
  }
  if (moves > n * K) {
    return CALLEE(a, n / 2);
  }
  return moves;
}`, `
int NAME(int a[], int n) {
  int best[64] = {};
  int i = 0;
  while (i < n) {
    int weight = (a[i] % K + K) % 9 + 1;
    int room = 63;
    while (room >= weight) {
      int with = best[room - weight] + a[i] % MOD;
      if (with > best[room]) {
        best[room] = with;
      }
      room = room - 1;
    }
    i = i + 1;
  }
  if (best[63] % 2 == 0) return best[63];
  return best[63] + CALLEE(a, n - 1);
}`, `
int NAME(int a[], int n) {
  int hash = K;
  int i = 0;
  while (i < n) {
    int digit = a[i];
    if (digit < 0) {
      digit = -digit;
    }
    while (digit > 0) {
      hash = (hash * 31 + digit % 10) % MOD;
      digit = digit / 10;
    }
    i = i + 1;
  }
  if (hash % 7 == 0) {
    a[0] = hash;
  }
  return hash;
}`, `
int NAME(int a[], int n) {
  float mean = 0;
  int i = 0;
  while (i < n) {
    mean = mean + a[i];
    i = i + 1;
  }
  mean = mean / (n + 1);
  float spread = 0;
  i = 0;
  while (i < n) {
    spread = spread + (a[i] - mean) * (a[i] - mean) / K;
    i = i + 1;
  }
  if (spread > 1000000) {
    return 1000000;
  }
  return spread;
}`, `
int NAME(int a[], int n) {
  int low = 0;
  int high = MOD;
  while (low < high) {
    int middle = (low + high) / 2;
    int below = 0;
    int i = 0;
    while (i < n) {
      if (a[i] <= middle) below = below + 1;
      i = i + 1;
    }
    if (below * K >= n) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}`}

// routineCount routines make 5,000 lines.
const routineCount = 250

// routine returns routine i, which may call one of the first five. A higher revision is an edit of its body.
func routine(i, revision int) string {
	callee := fmt.Sprintf("routine%d", i/5%5)
	if i < 5 {
		callee = "first"
	}
	return strings.NewReplacer("NAME", fmt.Sprintf("routine%d", i), "K", fmt.Sprint(3+i+1000*revision), "CALLEE", callee).
		Replace(routines[i%len(routines)]) + "\n"
}

const prologue = "const int MOD = 10007;\nint first(int a[], int n) { return a[0] + n; }\n"

// headers returns five headers that hold all the routines, and all.h, which includes them.
func headers() map[string]string {
	files := map[string]string{"all.h": "#pragma once\n" + prologue}
	for part := range 5 {
		name := fmt.Sprintf("part%d.h", part)
		files["all.h"] += fmt.Sprintf("#include %q\n", name)
		files[name] = "#pragma once\n"
		for i := range routineCount / 5 {
			files[name] += routine(part*routineCount/5+i, 0)
		}
	}
	return files
}

// mainCalling returns a main that reads an array and prints what each routine makes of it.
func mainCalling(used []int) string {
	var text strings.Builder
	text.WriteString("int data[1000];\nint main() {\n  int n = getarray(data);\n")
	for _, i := range used {
		fmt.Fprintf(&text, "  putint(routine%d(data, n));\n", i)
	}
	return text.String() + "  return 0;\n}\n"
}

// headerUser returns a program that includes all the headers and uses a tenth of them.
func headerUser(seed int) string {
	return "#include \"all.h\"\n" + mainCalling(rand.New(rand.NewPCG(uint64(seed), 0)).Perm(routineCount)[:routineCount/10])
}

// largeProgram returns a program that uses all the routines, each at its revision.
func largeProgram(revisions map[int]int) string {
	text, used := prologue, make([]int, routineCount)
	for i := range used {
		used[i], text = i, text+routine(i, revisions[i])
	}
	return text + mainCalling(used)
}
