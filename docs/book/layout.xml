<doxygenlayout version="1.0">
  <!-- The menu: the pages, then the headers. Doxygen's other indexes are of no use to a student. -->
  <navindex>
    <tab type="mainpage" visible="yes" title="Welcome"/>
    <tab type="pages" visible="yes" title="Contents" intro=""/>
    <tab type="filelist" visible="yes" title="Headers"
         intro="Each chapter's contract, and the helpers that every chapter may include."/>
  </navindex>
</doxygenlayout>
