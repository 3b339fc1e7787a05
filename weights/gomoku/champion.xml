<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="2" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>champion</Name>
    <NumWeights>86</NumWeights>
    <Game size="11">gomoku</Game>
    <Features>patterns</Features>
    <Scale>1.0</Scale>
  </Parameters>
  <Provenance Method="tdleaf" Script="scripts/train_champions.py" Games="72000"/>
  <Search>
    <Parameter Name="reduction">0.04192</Parameter>
    <Parameter Name="reduction_growth">0.5424</Parameter>
    <Parameter Name="reduction_when_worse">0.1208</Parameter>
    <Parameter Name="relief_by_history">1.777</Parameter>
    <Parameter Name="relief_when_sharp">0.7644</Parameter>
    <Parameter Name="lead_risk">0.05939</Parameter>
    <Parameter Name="futility_risk">0.06382</Parameter>
    <Parameter Name="lateness_risk">0.04168</Parameter>
    <Parameter Name="lead_caution">0.9972</Parameter>
    <Parameter Name="futility_fade">0.2646</Parameter>
    <Parameter Name="margin">0.07063</Parameter>
    <Parameter Name="aspiration">0.1366</Parameter>
    <Parameter Name="history_step">267.1</Parameter>
    <Parameter Name="forced_extension">0.9828</Parameter>
    <Parameter Name="breadth">0.0</Parameter>
  </Search>
  <Weights>
    <Weight Index="0" Name="must_block">-3.8023475969292413</Weight>
    <Weight Index="1" Name="enemy_open_four">-0.7409652543850103</Weight>
    <Weight Index="2" Name="free.tempo">0.00206605573466977</Weight>
    <Weight Index="3" Name="free.edge">-0.0031759481576349156</Weight>
    <Weight Index="4" Name="free.own_two">0.07182988138306858</Weight>
    <Weight Index="5" Name="free.own_capped_three">0.04711700993262722</Weight>
    <Weight Index="6" Name="free.own_double_two">0.09372022003698781</Weight>
    <Weight Index="7" Name="free.own_capped_three_and_two">0.05273144048378614</Weight>
    <Weight Index="8" Name="free.own_double_capped_three">0.030295656126257384</Weight>
    <Weight Index="9" Name="free.own_three">-0.018121797861408787</Weight>
    <Weight Index="10" Name="free.own_three_and_two">0.0972162441779032</Weight>
    <Weight Index="11" Name="free.own_three_and_capped_three">0.13091307978577646</Weight>
    <Weight Index="12" Name="free.own_double_three">0.7401487330448541</Weight>
    <Weight Index="13" Name="free.own_four">0.04140555547165842</Weight>
    <Weight Index="14" Name="free.own_four_and_two">0.1506966255494347</Weight>
    <Weight Index="15" Name="free.own_four_and_capped_three">0.12480591312904811</Weight>
    <Weight Index="16" Name="free.own_four_and_three">0.1594544314121989</Weight>
    <Weight Index="17" Name="free.enemy_two">-0.05077525503060529</Weight>
    <Weight Index="18" Name="free.enemy_capped_three">-0.012425592201155307</Weight>
    <Weight Index="19" Name="free.enemy_double_two">-0.018815914070410326</Weight>
    <Weight Index="20" Name="free.enemy_capped_three_and_two">-0.04250137641738673</Weight>
    <Weight Index="21" Name="free.enemy_double_capped_three">-0.04431186082005186</Weight>
    <Weight Index="22" Name="free.enemy_three">-0.0013168428940033422</Weight>
    <Weight Index="23" Name="free.enemy_three_and_two">-0.03144901791133407</Weight>
    <Weight Index="24" Name="free.enemy_three_and_capped_three">-0.05906828364177101</Weight>
    <Weight Index="25" Name="free.enemy_double_three">0.0</Weight>
    <Weight Index="26" Name="free.enemy_four">-0.013633296882983037</Weight>
    <Weight Index="27" Name="free.enemy_four_and_two">-0.0828223814790886</Weight>
    <Weight Index="28" Name="free.enemy_four_and_capped_three">-0.11853253511891822</Weight>
    <Weight Index="29" Name="free.enemy_four_and_three">0.0</Weight>
    <Weight Index="30" Name="pressed.tempo">0.5312393041679179</Weight>
    <Weight Index="31" Name="pressed.edge">0.009575127801102666</Weight>
    <Weight Index="32" Name="pressed.own_two">0.10747090297340198</Weight>
    <Weight Index="33" Name="pressed.own_capped_three">0.14825822044194292</Weight>
    <Weight Index="34" Name="pressed.own_double_two">0.07416850744450429</Weight>
    <Weight Index="35" Name="pressed.own_capped_three_and_two">0.07723072918582943</Weight>
    <Weight Index="36" Name="pressed.own_double_capped_three">0.06929460761811695</Weight>
    <Weight Index="37" Name="pressed.own_three">0.06496461509520159</Weight>
    <Weight Index="38" Name="pressed.own_three_and_two">0.16449787972578025</Weight>
    <Weight Index="39" Name="pressed.own_three_and_capped_three">0.16223138865025288</Weight>
    <Weight Index="40" Name="pressed.own_double_three">0.35887929705587357</Weight>
    <Weight Index="41" Name="pressed.own_four">0.12472128088602319</Weight>
    <Weight Index="42" Name="pressed.own_four_and_two">0.23240284369123315</Weight>
    <Weight Index="43" Name="pressed.own_four_and_capped_three">0.2031505784777169</Weight>
    <Weight Index="44" Name="pressed.own_four_and_three">0.3753252828369741</Weight>
    <Weight Index="45" Name="pressed.enemy_two">-0.041816879996002546</Weight>
    <Weight Index="46" Name="pressed.enemy_capped_three">-0.028029656499151262</Weight>
    <Weight Index="47" Name="pressed.enemy_double_two">-0.05234181007250331</Weight>
    <Weight Index="48" Name="pressed.enemy_capped_three_and_two">-0.07931036330433165</Weight>
    <Weight Index="49" Name="pressed.enemy_double_capped_three">-0.06278374556868513</Weight>
    <Weight Index="50" Name="pressed.enemy_three">-0.15207682172681636</Weight>
    <Weight Index="51" Name="pressed.enemy_three_and_two">-0.1397093278732759</Weight>
    <Weight Index="52" Name="pressed.enemy_three_and_capped_three">-0.1418981398689214</Weight>
    <Weight Index="53" Name="pressed.enemy_double_three">-0.5609576509961395</Weight>
    <Weight Index="54" Name="pressed.enemy_four">-0.1143917537811762</Weight>
    <Weight Index="55" Name="pressed.enemy_four_and_two">-0.1549688260355706</Weight>
    <Weight Index="56" Name="pressed.enemy_four_and_capped_three">-0.27679047744817054</Weight>
    <Weight Index="57" Name="pressed.enemy_four_and_three">-0.7221218307880479</Weight>
    <Weight Index="58" Name="defending.tempo">0.9747698949724097</Weight>
    <Weight Index="59" Name="defending.edge">0.010084414656829743</Weight>
    <Weight Index="60" Name="defending.own_two">0.16070215323749798</Weight>
    <Weight Index="61" Name="defending.own_capped_three">0.18277404781386827</Weight>
    <Weight Index="62" Name="defending.own_double_two">0.05242890754530223</Weight>
    <Weight Index="63" Name="defending.own_capped_three_and_two">0.05665793732232778</Weight>
    <Weight Index="64" Name="defending.own_double_capped_three">0.015070436400581477</Weight>
    <Weight Index="65" Name="defending.own_three">0.05919033316903005</Weight>
    <Weight Index="66" Name="defending.own_three_and_two">0.05957462118619582</Weight>
    <Weight Index="67" Name="defending.own_three_and_capped_three">0.059985293769609004</Weight>
    <Weight Index="68" Name="defending.own_double_three">0.1610062979941325</Weight>
    <Weight Index="69" Name="defending.own_four">0.05813363503625124</Weight>
    <Weight Index="70" Name="defending.own_four_and_two">0.08736908199889805</Weight>
    <Weight Index="71" Name="defending.own_four_and_capped_three">0.21715017515884563</Weight>
    <Weight Index="72" Name="defending.own_four_and_three">0.22152481598189885</Weight>
    <Weight Index="73" Name="defending.enemy_two">-0.03665144342609725</Weight>
    <Weight Index="74" Name="defending.enemy_capped_three">-0.03710283628061263</Weight>
    <Weight Index="75" Name="defending.enemy_double_two">-0.05657656606259685</Weight>
    <Weight Index="76" Name="defending.enemy_capped_three_and_two">-0.06671087259597952</Weight>
    <Weight Index="77" Name="defending.enemy_double_capped_three">-0.08080455948131071</Weight>
    <Weight Index="78" Name="defending.enemy_three">-0.0524756581872223</Weight>
    <Weight Index="79" Name="defending.enemy_three_and_two">-0.12372447250818616</Weight>
    <Weight Index="80" Name="defending.enemy_three_and_capped_three">-0.17129269251220058</Weight>
    <Weight Index="81" Name="defending.enemy_double_three">-0.46467497222706605</Weight>
    <Weight Index="82" Name="defending.enemy_four">-0.2780500079519828</Weight>
    <Weight Index="83" Name="defending.enemy_four_and_two">-0.1624081019866342</Weight>
    <Weight Index="84" Name="defending.enemy_four_and_capped_three">-0.2638930109885969</Weight>
    <Weight Index="85" Name="defending.enemy_four_and_three">-0.715249821228084</Weight>
    <Table Name="free.own_cells" Encoding="float64le-zlib-base64">eJxjYACB3v1giiEAShfYgymHlRCaYRGUToHQDRMg9IHNEPrBRqj8TCi9HKp/AZTfAjV3EpTvAOXPQlXfcAxKH4Xq3wChBY5A6AU7oOKboPoioObAwFqouu2o5sLtb9+Pan8Omn404LAE6p4VUH9C3fFgG9Qdy6D8w1B1UPUMJfZYzTuwCqpvLcz9ULoGu3qCoB+qrwxKJ5BpDqmgGx5uANA8Nm4=</Table>
    <Table Name="free.enemy_cells" Encoding="float64le-zlib-base64">eJxjYACBDnswxZABpav2g6mGWRCaYSmUjoDSE6D0Iii9BkpPhupbAKWXQMVxgRKouikQ2mExhFbYDhWHmu8Ao3fgNw+mjmEt1JzNBOwnBGD+bYXSbVB3Qc1naIDSLWjhgMt9y6D610PoAwsodF8fVP88KD2JQvNIBTn2AJVkNBI=</Table>
    <Table Name="pressed.own_cells" Encoding="float64le-zlib-base64">eJxjYACB5v1giqEGSpdA6Sn2EHoFlI6AipdB+A1TIbTDZqh8H5RuhcpPgtJL0cyDgW4ofwaU3gqhJxxFE18JoRdsgvIToHQAmnnzoPz5qO5wWAa1vwBVfcNEqHgKmjkw0AV1/2yo/DoI/WA7VHwWlJ5pj6LeYfl+rMY1TIC5G83eZjRxGED3HzqAxgNDBpq6Kuz2MzjgECcV9MDNAQCcozOJ</Table>
    <Table Name="pressed.enemy_cells" Encoding="float64le-zlib-base64">eJxjYACBJnswxVCwH0IXQekAKD0dShdA1eVA+Q0Q+sAKKL8fQjdMRuUzTIfoc9gC5cNAApRfB6UTIOoWbIWaMxcqPhFCP9gFtW8ZRF3DPlTzDiyH6lsJpZeimt+wE1V9w0yofzaiuQtm3iqofBNUfgKEf2AhlF8ClZ8LFYeGw4FNUPG1aObC/NMMpWfDwhGqfyma+iqoORX2WN3HkIIWzjBzW2DhiWZeBlr8Ugpm7QcA2ixKoA==</Table>
    <Table Name="defending.own_cells" Encoding="float64le-zlib-base64">eJyNkDEKAjEQRXMUb7J7jC09gIWFLGIhA7qgq6QRBUUEtXMFQRDszNFE50XIgOhvHj+T+ZOJcy+NHm84gWM4yZQXmMMOrOEdilKWaV12+CG5UVN8Ab0yDyanTf2GP+CrNE+29K3hBq7oK7J0fo/+gTlH4Up9r5SzssW+slAfGnjk/BRzzb5xXh92mcverjTvqE2/lef+PP4jfvZlr/JH3r/yn5wnTOM9oA==</Table>
    <Table Name="defending.enemy_cells" Encoding="float64le-zlib-base64">eJyNkDsKAkEMhuco3sQcZYsttvAMMmghCOITFBFZfKyglc9OZo4mbr4UOyCY5iOZP/8kce4bvXYNJzAPNfxa6TawgEOl7JStG/URfTPeS3hSZk90V3Tz5j9iPpF8T069fJEf6HsrI75yoX5H90jmYp54Rn+kvkVn+9odJuR9dBV7mC97etuH+fyUfvO1u63gEg7gmD77L0/6BHZgGt3QpOmzZB+L4ofPv8Hd3CJ8AD/8Wf4=</Table>
    <Table Name="contested" Encoding="float64le-zlib-base64">eJztnctuFEcUhvtReBP3I3jp5Sy8YOGFZVmWZSHUYDCXGPAFcw0wmHtIuJhrghR3lChsIiWP4EeJovm/CvXbzczEY2cYzrcpVXdPX+qcPnXOqaqeoviUo9udcq5T1g86ZfUg3158o+2PO2X7repr2q/txf1OWT7rlCu/6bh32n9c5QUdx++2ddwj1Z9of51f5y+db+e17ve5ypcqdV+17uPIjzrfPZXLY53tr3Tey9pejul5rbyp59V56k39bkWl7q/9eix77mJC13+h+lP9nued0fF6zmJS5QLtrutPqQ5Xt7P7KjZUnlI5bc9j8v2v8JzFUZ13QeW4ti+qbEtuT3M5V+t6/ofa/0bb9RyV5FPSXpJT+4P238n1sLit8mEuZ+RTch/v9fv7udyL8bHs+jX6Jr2qVjv7kVd1i3a1+5i3dpXcS+kf8qvvqn7G9KCl8oSVtOtarm/purT3hF1/cazohfTeTm9//sBBsWXPe9L0W89TSa4ldoj380b+Xu+8zNujpH2vqTyLfHSdWdVlX+p7udzbW/l23tsd7hu5nBnLr3MtP286blL6pfsuzpv+cJyzpN+t6DqVytNqjyeqr7M/f1+S/QC2Y19m7Pq77EUX/Tmm/SdND8cbngdcT/uF93ZWdvM73ccDlZdVHld5ytpxSnXsBvLgvrCT2A/a+TXtb9dZlb7IzhTYrXN5O9M/Fdwvdnja5HcnP1+1qftdRX48l7W7M2fvDe3B+652wA4VS/Y+Vg3nnWnY3i/o/3hvdmpQlD/perIL1dNOvf5e7fwteq36hsq72n4l16uS7csmnxsqsUtbHKfnvqS62iHpJ/ZqKm+f6prZyQtmF47l70Xql3k/b9l7jX2Y6dL+2IMpO25X/69yvsv5epU3+jFklK90/9iLSXse+hfZkdT/X0RuuXyT38v7jF3FH3qDXqq+lp8HfwS/KbUb+oseIq8ZKwF//JzZBeSOHtBv92vnp+3+Jrv8fkQp23n7Y1+KsyqnbT/9CvbY/T38f95/9OiK9OJR5zw7L3S+e7l8Uz+DX418W9gv7kfbz5s+cRz9pvS0oN+ZtTrHE9d0e88n7Xm7MaR2I70/++VRLo9S9aRX8hMq+RnJP0Je2F/sguIh7FP5THX5Oa3fVcf/WTZ5EI8Qj9L/oDf0B+jllJXev+yyN1YP9kX1Z27Hy7eqv5PeSB/ql9Kf59qOnyQ9q9GvH/T72yrRT/wh6Vm5afLDnqAnHgdNm9znrO7xyXiDnlShN4Nk+mPentid5CcTp2AHeM9bJjf8HPq1NdUnzF7od8n/vpifH78o9T/yM+g3K/x1/FT6hwumF8Rj+DXzpk88D89Bv0R/2Q33l070adcOyv4dcvyV/GC939VDXT/5Rdp/XfUNa2f8VJeD+qUKPSLul31K8RP9F347+kTcq/xKshvYsQlrp9Lul/gaPVk0+Ub/NRDKD9aOyvvU5helfC0l8TVxN/EvcRP5GuR8nN9pO/0P8TR2BLuC/YGW6Y3rj9NtfzAQqtVcTpXipELjEoxbJP1I+eN8O/1R6l+wa49z/SrJS3p+BLs1bvoEKU/cYHcc71+GNQ76wtn5NW//at3kiX2gHyBfs256ANO5vuzKnx12/xwcLF94/jMYUvCP8W+Ib7A7+L3EW+Rr6NfOW508DHEa/rL7KeSBXF9bYbeGkR3Gv2bzfqm6musNeSDGoZMfhB/N+PdNleSFyQOhF8RV+MfYP/StaRyh2zhSE4fVXy413HcTI2LPWz/vHX8hd/xd4rSacU/iYfJDp62OX4v9SvkR/PAucvX27TfeHhH5DDutP3K5tuVPH/lF+qLxznatkvw0+RXGJ/G38bMZz6S/2m88HfowlKTxClGrn0rzZNSPVYrDU3x2SfJM45aK48nvMN5KnhD7jj5dMn1CP+hH03wWlYyf4zf1Or9uws6zX5rsYNP4+4jrfWsrb4/S88/Sp533skdsRw82TK6MGzAfDLmRD8I+eX6wG4OSfzBQqjrXn7b8acbhGc+o0Afkz3tFP7Urr2dx13792BhvGE6Wc7mk+eSsI9B4Zqn5OgVxGeMPjE9hv31e/0mTe+QPR4rK/J8UJzHOjp4cMz2BpnEFCLsRBEGPtOmnGEfVPHPmxadxd+at+vxA5lnMm91yP5u4zeeB+joC7JfH/75+ziHvzfl6ndcT9MestSv5YpWV8sntVxa/Ix/8H/zoNF9U28lDL9r+BdOPg6LbuqlgX6R4XdTP8YvNTmBHmNeBHWmaD+rjFU7E46OBjUum9TnoD3k6+gviNX7n80LTOk5+b/44LIVdGAXK+ybHJbMrrMv2fHAQ/EPTet0Rz7sHB0O1aXkexrVsHnyi13V04ceOJi7/SfNnYCHkHwRBEAwxzGe+bvkbn8fs/vWu9TLR332VyM8p9f2fpD/MS2V9J2WMpwefUDGfjHkY+NOsv8D+xPrOYA/qj6YnxN2Mk14PvQk+A991Y/06fg3jD7M92h+P9/f7ncZgODE/uNK4O/Po03pBxjX8O6L+fabo174uzC609Z2o5BfPddGH2dCX4F+O8D145sun7xGbX+34PKJBE3HelwH+zj6/ax8EQdAv6Xu6+MHknckD8d2Epv6k1++DBaMJ37Ukv5zyhTF/LNgDH8fy72QEQT+sWP/E9zVaVgbBXpA3jvVSQRAcNmfM7oQfFARBEATBqHPH4nP/n8Yg+Bz8XwHjDz5/w//XOgg+xf/nJgj6wP+PJwj6ItYpB0HwfxH+cRAEQRAEQRAEQRAEQRAETbA+kJJ17eQV/f+1x63eNN+11+OaiHm0w0nIJRgMfwOo1b/F</Table>
  </Weights>
</EvaluationWeights>
