<?xml version="1.0" encoding="UTF-8"?>
<OfficeApp xmlns="http://schemas.microsoft.com/office/appforoffice/1.1"
           xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
           xmlns:bt="http://schemas.microsoft.com/office/officeappbasictypes/1.0"
           xsi:type="TaskPaneApp">
  <Id>6f1d7c52-3b0e-4a8f-9c47-d25e81b7a903</Id>
  <Version>1.0.0.0</Version>
  <ProviderName>SheetDesigner</ProviderName>
  <DefaultLocale>en-US</DefaultLocale>
  <DisplayName DefaultValue="SheetDesigner"/>
  <Description DefaultValue="Turns a raw workbook into one that looks designed, with nothing lost."/>
  <IconUrl DefaultValue="https://localhost:8743/icon-32.png"/>
  <HighResolutionIconUrl DefaultValue="https://localhost:8743/icon-64.png"/>
  <Hosts>
    <Host Name="Workbook"/>
  </Hosts>
  <!-- No Requirements: an older Excel would hide the add-in without a word, and the pane can explain. -->
  <DefaultSettings>
    <SourceLocation DefaultValue="https://localhost:8743/excel"/>
  </DefaultSettings>
  <Permissions>ReadWriteDocument</Permissions>
  <VersionOverrides xmlns="http://schemas.microsoft.com/office/taskpaneappversionoverrides"
                    xsi:type="VersionOverridesV1_0">
    <Hosts>
      <Host xsi:type="Workbook">
        <DesktopFormFactor>
          <ExtensionPoint xsi:type="PrimaryCommandSurface">
            <OfficeTab id="TabHome">
              <Group id="SheetDesigner.Group">
                <Label resid="Name"/>
                <Icon>
                  <bt:Image size="16" resid="Icon16"/>
                  <bt:Image size="32" resid="Icon32"/>
                  <bt:Image size="80" resid="Icon80"/>
                </Icon>
                <Control xsi:type="Button" id="SheetDesigner.Design">
                  <Label resid="Design"/>
                  <Supertip>
                    <Title resid="Design"/>
                    <Description resid="Tip"/>
                  </Supertip>
                  <Icon>
                    <bt:Image size="16" resid="Icon16"/>
                    <bt:Image size="32" resid="Icon32"/>
                    <bt:Image size="80" resid="Icon80"/>
                  </Icon>
                  <Action xsi:type="ShowTaskpane">
                    <TaskpaneId>SheetDesigner</TaskpaneId>
                    <SourceLocation resid="Pane"/>
                  </Action>
                </Control>
              </Group>
            </OfficeTab>
          </ExtensionPoint>
        </DesktopFormFactor>
      </Host>
    </Hosts>
    <Resources>
      <bt:Images>
        <bt:Image id="Icon16" DefaultValue="https://localhost:8743/icon-16.png"/>
        <bt:Image id="Icon32" DefaultValue="https://localhost:8743/icon-32.png"/>
        <bt:Image id="Icon80" DefaultValue="https://localhost:8743/icon-80.png"/>
      </bt:Images>
      <bt:Urls>
        <bt:Url id="Pane" DefaultValue="https://localhost:8743/excel"/>
      </bt:Urls>
      <bt:ShortStrings>
        <bt:String id="Name" DefaultValue="SheetDesigner"/>
        <bt:String id="Design" DefaultValue="Design"/>
      </bt:ShortStrings>
      <bt:LongStrings>
        <bt:String id="Tip" DefaultValue="Preview a tidier layout, then apply it. First start the server with: sheetdesigner serve"/>
      </bt:LongStrings>
    </Resources>
  </VersionOverrides>
</OfficeApp>
