// Calls the library as its input says: each line is a letter, then that command's operands.
typedef unsigned long word;
int getint(void), getch(void), getarray(int *), getfarray(float *);
float getfloat(void), fmodf(float, float);
double fmod(double, double);
void putint(int), putch(int), putfloat(float), putarray(int, int *), putfarray(int, float *), putf(const char *, ...);
void *memset(void *, int, word), *memcpy(void *, const void *, word), *memmove(void *, const void *, word);

static int integers[20000];
static float floats[100];
static char format[100], bytes[600];

static word get_word(void) {
  word high = getint();
  return high << 32 | (unsigned)getint();
}

static double get_double(void) { return (union { word bits; double value; }){get_word()}.value; }

static const char *get_format(void) {
  int length = 0;
  for (int byte; (byte = getch()) != '\n';) format[length++] = byte;
  format[length] = 0;
  return format;
}

static void move_bytes(int command) {
  int to = getint(), from = getint(), size = getint();
  for (int i = 0; i < 600; i++) bytes[i] = i * 7;
  char *result = command == 's' ? memset(bytes + to, from, size)
                 : command == 'y' ? memcpy(bytes + to, bytes + 300 + from, size) : memmove(bytes + to, bytes + from, size);
  unsigned hash = result - bytes;
  for (int i = 0; i < 600; i++) hash = hash * 31 + bytes[i];
  putint(hash);
}

static void remainders(void) {
  double x = get_double(), y = get_double(), wide = fmod(x, y);
  float narrow = fmodf(x, y);
  putf("%a %a", wide == wide ? wide : 7, narrow == narrow ? narrow : 7);
}

int main(void) {
  for (int command; (command = getch()) != 255;) {
    word value;
    switch (command) {
    case 'i': putint(getint()), putch(getch()); break;
    case 'f': putfloat(getfloat()), putch(getch()); break;
    case 'I': putarray(getarray(integers), integers); break;
    case 'F': putfarray(getfarray(floats), floats); break;
    case 'p': value = get_word(), putf(get_format(), value); break;
    case 's': case 'y': case 'm': move_bytes(command); break;
    case 'r': remainders(); break;
    case 'v': putf("%d %c %f|%*d|%-*.*f|%5s|%-6.2s|%%|%d %f %d", 1, 'x', 2.5f, -4, 3, 9, 2, 1.005, "ab", "xyz", 10, -0.0, 12); break;
    default: putch(command);
    }
  }
  return 7;
}
