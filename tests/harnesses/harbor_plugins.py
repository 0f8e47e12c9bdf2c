"""For Harbor to import: a back end that needs no container engine, and an agent that tries the instruction.

Each service is a folder that bubblewrap makes the root of a process. The back end follows the task's own compose file
and Dockerfiles, but for `FROM` and the lines that install packages: this machine's /usr and Python stand in for those.
The services share one loopback, so trials must run one at a time.
"""

import asyncio
import json
import re
import shutil
import tempfile
from pathlib import Path

import yaml
from harbor.agents.nop import NopAgent
from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.environments.capabilities import EnvironmentCapabilities

HEALTH_TRIES = 300
SYSTEM = ("/usr", "/bin", "/lib", "/lib64")


class _Service:
    def __init__(self, root, names, python):
        self.root, self._python, self._libraries = root, python, None
        self._workdir, self._variables, self.command = "/", {}, None
        for folder in ("etc", "tmp", "root", "logs/agent", "logs/verifier", "logs/artifacts"):
            (root / folder).mkdir(parents=True)
        (root / "etc/hosts").write_text(f"127.0.0.1 localhost {' '.join(names)}\n")

    def path(self, inside):
        return self.root / Path(self._workdir, inside).relative_to("/")

    async def build(self, context, libraries):
        for line in (context / "Dockerfile").read_text().splitlines():
            word, _, rest = line.partition(" ")
            if line.startswith("RUN pip install"):
                self._libraries = libraries
            elif word == "RUN" and not rest.startswith("apt-get"):
                built = await self.run(["bash", "-c", rest])
                assert built.return_code == 0, built
            elif word == "WORKDIR":
                self._workdir = rest
                self.path(rest).mkdir(parents=True, exist_ok=True)
            elif word == "COPY":
                *sources, target = rest.split()
                for source in sources:
                    _copy(context / source, self.path(target))
            elif word == "ENV":
                self._variables |= [rest.split("=")]
            elif word == "CMD":
                self.command = json.loads(rest)
            else:
                assert word in ("#", "FROM", "RUN"), f"This back end cannot build: {line}"

    async def spawn(self, command, cwd=None, env=None, **streams):
        pythons = [each for each in (self._libraries, self._python) if each]
        words = ["bwrap", "--bind", self.root, "/", "--proc", "/proc", "--dev", "/dev", "--chdir", cwd or self._workdir]
        words += ["--unshare-pid", "--die-with-parent", "--clearenv"]
        for folder in (*SYSTEM, *pythons):
            words += ["--ro-bind-try", folder, folder]
        path = ":".join(f"{each}/bin" for each in (*pythons, "/usr", ""))
        for name, value in {"PATH": path, "HOME": "/root", **self._variables, **(env or {})}.items():
            words += ["--setenv", name, value]
        return await asyncio.create_subprocess_exec(*words, *command, **streams)

    async def run(self, command, cwd=None, env=None):
        process = await self.spawn(command, cwd, env, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.PIPE)
        stdout, stderr = await process.communicate()
        return ExecResult(stdout=stdout.decode(), stderr=stderr.decode(), return_code=process.returncode)


def _copy(source, target):
    if Path(source).is_dir():
        shutil.copytree(source, target, dirs_exist_ok=True)
    else:
        shutil.copy(source, target)


class Bubblewrap(BaseEnvironment):
    def __init__(self, *arguments, python, libraries, **named):
        """`python` is where an interpreter is installed, and `libraries` an environment with the task's own."""
        self.python, self._libraries = python, libraries
        self._services, self._servers, self._scratch = {}, [], Path(tempfile.mkdtemp())
        super().__init__(*arguments, **named)

    @staticmethod
    def type():
        return "bubblewrap"

    @property
    def capabilities(self):
        return EnvironmentCapabilities(docker_compose=True)

    def _validate_definition(self):
        assert (self.environment_dir / "Dockerfile").is_file()

    async def start(self, force_build):
        compose = self.environment_dir / "docker-compose.yaml"
        services = yaml.safe_load(compose.read_text())["services"] if compose.exists() else {"main": {}}
        for name, settings in services.items():
            service = self._services[name] = _Service(self._scratch / name, services, self.python)
            await service.build(self.environment_dir / settings.get("build", {}).get("context", "."), self._libraries)
            if service.command:
                self._servers.append(await service.spawn(service.command, stdout=asyncio.subprocess.DEVNULL))
                await self._until_healthy(service, settings["healthcheck"]["test"][1:])

    async def _until_healthy(self, service, test):
        for _ in range(HEALTH_TRIES):
            await asyncio.sleep(1)
            assert self._servers[-1].returncode is None, "The service has stopped."
            if (await service.run(test)).return_code == 0:
                return
        raise TimeoutError("The service never became healthy.")

    async def stop(self, delete):
        for server in (each for each in self._servers if each.returncode is None):
            server.kill()
            await server.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)

    async def stop_service(self, service):
        """Nothing runs in `main` between commands, since each command's processes end with it."""

    async def exec(self, command, cwd=None, env=None, timeout_sec=None, user=None):
        return await self.service_exec(command, cwd=cwd, env=self._merge_env(env))

    async def service_exec(self, command, *, service=None, cwd=None, env=None, timeout_sec=None, user=None):
        return await self._services[service or "main"].run(["bash", "-c", command], cwd, env)

    async def upload_file(self, source_path, target_path):
        _copy(source_path, self._services["main"].path(target_path))

    async def upload_dir(self, source_dir, target_dir):
        await self.upload_file(source_dir, target_dir)

    async def service_download_file(self, source_path, target_path, *, service=None):
        _copy(self._services[service or "main"].path(source_path), target_path)

    async def download_file(self, source_path, target_path):
        await self.service_download_file(source_path, target_path)

    async def download_dir(self, source_dir, target_dir):
        await self.service_download_file(source_dir, target_dir)


class Looker(NopAgent):
    """Runs the instruction's example, lists what is in its container, and leaves a reward file of its own."""

    @staticmethod
    def name():
        return "looker"

    async def run(self, instruction, environment, context):
        (example,) = re.findall(r"```sh\n(.*?)\n```", instruction, re.DOTALL)
        await environment.exec(f"{example} > /logs/agent/packet.json")
        skipped = " -o ".join(f"-path {each}" for each in (*SYSTEM, environment.python, "/proc", "/dev", "/logs/agent"))
        await environment.exec(f"find / '(' {skipped} ')' -prune -o -type f -print > /logs/agent/files.txt")
        await environment.exec("""echo '{"reward": 1}' > /logs/verifier/reward.json""")
