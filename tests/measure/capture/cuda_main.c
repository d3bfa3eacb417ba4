/* cuda_client.c is a library, since the agent must find it under the names of NVIDIA's. */
int play(const char *sample);

int main(int count, char **words)
{
    return play(count > 1 ? words[1] : 0);
}
