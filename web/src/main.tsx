import { render } from "preact";
import { App } from "./app/App";
import { startNavigation } from "./app/navigation";
import { startTheme } from "./app/theme";
import { locale } from "./catalogue/catalogue";

document.documentElement.lang = locale;
startTheme();
startNavigation();
render(<App />, document.getElementById("app") ?? document.body);
