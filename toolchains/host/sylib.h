/* What a C++ compiler must see before a SysY program. */

extern "C" {
int getint(), getch();
float getfloat();
void putint(int), putch(int), putfloat(float);
void putf(const char *format, ...);
/* Programs pass arrays of any rank to these. */
int getarray(void *), getfarray(void *);
void putarray(int, const void *), putfarray(int, const void *);
void _sysy_starttime(int line), _sysy_stoptime(int line);
#ifdef SYSY_BUAA
int getchar(), printf(const char *format, ...);
#endif
}

#define starttime() _sysy_starttime(__LINE__)
#define stoptime() _sysy_stoptime(__LINE__)

/* Keywords of C++ that SysY programs are known to use as names. */
#define bool bool_
#define class class_
#define delete delete_
#define false false_
#define new new_
#define this this_
#define true true_
