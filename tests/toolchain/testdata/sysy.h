// What a C++ compiler must see first to compile a SysY file.
extern "C" {
int getint(), getch(), getarray(void *), getfarray(void *);
float getfloat();
void putint(int), putch(int), putfloat(float), putf(const char *, ...);
void putarray(int, const void *), putfarray(int, const void *);
void _sysy_starttime(int), _sysy_stoptime(int);
}
#define starttime() _sysy_starttime(__LINE__)
#define stoptime() _sysy_stoptime(__LINE__)
#define true true_
#define false false_
#define delete delete_
#define new new_
