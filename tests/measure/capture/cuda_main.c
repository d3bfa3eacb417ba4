/* cuda_client.c is a library, since the agent must find it under the names of NVIDIA's. */
int play(void);

int main(void)
{
    return play();
}
