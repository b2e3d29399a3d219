// For samples/embed.c alone, whose host then runs every job on the calling thread.
typedef int pthread_t;
#define pthread_create(thread, attributes, run, argument) (*(thread) = 1)
#define pthread_join(thread, result) ((void)(thread))
